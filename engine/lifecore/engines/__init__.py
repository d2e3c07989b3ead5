"""The two engines, HashLife and tiles, with their memory, threads and counted work."""
