"""The kinds of contradiction, one to a module."""

from scenarios.generator.kinds.base import Thread
from scenarios.generator.kinds.count import Count
from scenarios.generator.kinds.order import Order
from scenarios.generator.kinds.place import Place
from scenarios.generator.kinds.sight import Sight
from scenarios.generator.kinds.time import Time

KINDS: tuple[type[Thread], ...] = (Time, Place, Count, Sight, Order)
# Both of a pair speak of the same clock or the same rooms, so a reader would reason across them.
NEVER_TOGETHER: tuple[set[type[Thread]], ...] = ({Time, Sight}, {Place, Order})
