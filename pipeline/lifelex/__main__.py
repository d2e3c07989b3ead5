from lifelex.cli import main

main(prog_name="lifelex")
