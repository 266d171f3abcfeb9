"""The one way that kernels are compiled."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import numba
from numba.core import event


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Compile on first use, release the GIL, and keep the machine code for later launches."""

    def compiled(function: Callable[..., Any]) -> Any:
        settings = {"nogil": True, "error_model": "numpy", **options}
        try:
            return numba.njit(cache=True, **settings)(function)
        except RuntimeError:  # no folder for the cache is writable
            return numba.njit(**settings)(function)

    return compiled(function) if function else compiled


# For kernels that allocate nothing. Counting references to shared arrays makes threads queue.
bare_kernel = kernel(_nrt=False)
inlined = kernel(_nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


def while_compiling(notify: Callable[[], object]) -> AbstractContextManager[Any]:
    """Call back whenever a kernel is really compiled, as opposed to loaded from the cache."""

    class Listener(event.Listener):
        def on_start(self, _: Any) -> None:
            notify()

        def on_end(self, _: Any) -> None:
            pass

    return event.install_listener("numba:compile", Listener())
