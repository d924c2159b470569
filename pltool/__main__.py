from pltool._cli import main

main()
