"""Wine 8 lacks CopyFile2. Without it, shutil copies files itself."""

import _winapi

del _winapi.CopyFile2
