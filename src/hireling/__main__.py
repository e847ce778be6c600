from hireling.cli import main

raise SystemExit(main())
