from penname.cli.app import main

main()
