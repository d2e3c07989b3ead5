"""What the checks of all endings share. They use exact integers and HashLife, and never search."""
