import sys

from foldgui.cli import main

sys.exit(main())
