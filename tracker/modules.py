"""Loading a package's modules once they are wanted. A roll from a shell waits for each that it loads."""

import pkgutil
from importlib import import_module
from types import ModuleType


def import_all(package: ModuleType) -> None:
    for module in pkgutil.iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
