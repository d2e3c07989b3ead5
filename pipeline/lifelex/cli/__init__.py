from lifelex.cli.commands import main as main
