import sys
from functools import partial

from tqdm import tqdm

# A log keeps every redrawing of the bar.
progress_bar = partial(tqdm, mininterval=0.1 if sys.stderr.isatty() else 10.0)
