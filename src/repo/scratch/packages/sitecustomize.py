"""Makes Python import the commit under test, where an editable install names the user's work tree.

Such an install either puts a folder on sys.path or adds a finder to sys.meta_path. Both are redirected, even to a place
that the commit lacks: an import must then fail, and not find today's code.
"""
import json
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(HERE, "places.json"), "rb") as places_file:
    PLACES = json.loads(places_file.read().decode("utf-8"))
SOURCE_FOLDERS = set(PLACES["source_folders"])


def in_scratch_tree(folder):
    """Returns the counterpart of a folder of the user's tracked code, and any other folder as it is."""
    if not os.path.isabs(folder):
        return folder
    inside = os.path.relpath(os.path.realpath(folder), PLACES["users_top"])
    inside = "" if inside == os.curdir else inside
    return os.path.normpath(os.path.join(PLACES["scratch_top"], inside)) if inside in SOURCE_FOLDERS else folder


class RedirectedFinder(object):
    """Wraps a finder that an installer added, and moves what it finds in the user's work tree."""

    def __init__(self, finder):
        self.finder = finder

    def __getattr__(self, name):
        return getattr(self.finder, name)

    def find_spec(self, name, path=None, target=None):
        spec = self.finder.find_spec(name, path, target)
        if spec is None or not spec.has_location:
            return spec
        folder, file_name = os.path.split(spec.origin)
        if in_scratch_tree(folder) == folder:
            return spec
        from importlib.util import spec_from_file_location

        moved = os.path.join(in_scratch_tree(folder), file_name)
        return spec_from_file_location(name, moved) if os.path.exists(moved) else None


def is_of_editable_install(finder):
    module = getattr(finder, "__module__", "")
    return "editable" in module and hasattr(finder, "find_spec") and not isinstance(finder, RedirectedFinder)


def redirect_namespace_packages():
    """Setuptools lists the folders of packages without an __init__.py in two tables of its finder's module."""
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            for folders in getattr(module, "NAMESPACES", {}).values():
                folders[:] = map(in_scratch_tree, folders)
            mapping = getattr(module, "MAPPING", {})
            mapping.update({package: in_scratch_tree(place) for package, place in mapping.items()})


def run_hidden_sitecustomize():
    """Runs the module of this name that Python would have found without ours."""
    sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != HERE]
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = ours


sys.path[:] = map(in_scratch_tree, sys.path)
sys.meta_path[:] = [RedirectedFinder(finder) if is_of_editable_install(finder) else finder for finder in sys.meta_path]
redirect_namespace_packages()
if __name__ == "sitecustomize":
    run_hidden_sitecustomize()
