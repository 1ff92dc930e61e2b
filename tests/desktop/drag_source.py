"""A stand-in for a file manager: a small window from which the files named as arguments can be dragged."""

import sys
import tkinter as tk
from pathlib import Path

from tkinterdnd2 import COPY, DND_FILES, MOVE, TkinterDnD

root = TkinterDnD.Tk()
# tkdnd would send the list as 32-bit atoms. File managers send bytes.
root.tk.eval("proc ::tkdnd::xdnd::getFormatForType {type} {return STRING}")
root.geometry("100x100+1200+100")
label = tk.Label(root, text="files")
label.pack(fill="both", expand=True)
addresses = tuple(Path(name).as_uri() for name in sys.argv[1:])
label.drag_source_register(1, DND_FILES)
label.dnd_bind("<<DragInitCmd>>", lambda _: ((COPY, MOVE), DND_FILES, addresses))
# Prints what a drop would do now: "copy", "move" or "refuse_drop".
label.bind("<<DragCursorFeedback>>", root.register(lambda _, action, __: print(action, flush=True) or action))
root.wait_visibility()
print("ready", flush=True)
root.mainloop()
