import sys

from wordclf_fast.cli import main

sys.exit(main())
