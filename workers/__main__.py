from workers.entry import main

main()
