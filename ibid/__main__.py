from ibid.cli import main

main()
