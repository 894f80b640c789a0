"""Prints a Django project's routes, then runs its tests and prints the view that each request reached.

A package that is not installed is replaced by a mock, so some tests may stop early.
"""
import contextlib, importlib.machinery, inspect, os, re, sys, unittest
from unittest import mock

sys.path[0], sys.dont_write_bytecode = os.getcwd(), True
os.environ["DJANGO_SETTINGS_MODULE"] = re.search(r"DJANGO_SETTINGS_MODULE\W+([\w.]+)", open("manage.py").read())[1]
lines, mocked = set(), set()


def own(file):
    return file.startswith(os.getcwd() + "/")


class Absent:
    """Finds what the project imports outside a try, and no other finder has."""

    def find_spec(self, name, path, target=None):
        importer = sys._getframe(1)
        while "importlib" in importer.f_code.co_filename:
            importer = importer.f_back
        if name.split(".")[0] in mocked or path is None and own(importer.f_code.co_filename):
            mocked.add(name)
            return importlib.machinery.ModuleSpec(name, self, is_package=True)

    def create_module(self, spec):
        return mock.MagicMock(__path__=[], __spec__=spec)

    def exec_module(self, module):
        pass


sys.meta_path.append(Absent())
import django
from django.core.handlers.base import BaseHandler
from django.core.management import call_command
from django.urls import get_resolver


def handler(view):
    view = getattr(view, "view_class", None) or inspect.unwrap(view)
    file = getattr(sys.modules.get(view.__module__), "__file__", "")
    return f"{os.path.relpath(file)}#{view.__qualname__}" if own(file) and "<" not in view.__qualname__ else ""


def add_routes(patterns, prefix):
    for p in patterns:
        if not hasattr(p, "url_patterns"):
            lines.add(f"route ANY /{prefix}{p.pattern} {handler(p.callback)}")
        elif p.app_name == "admin":  # Django's own, which counts as one
            lines.add(f"route ANY /{prefix}{p.pattern}")
        else:
            add_routes(p.url_patterns, prefix + str(p.pattern))


def resolve_request(self, request, resolve=BaseHandler.resolve_request):
    match = resolve(self, request)
    view, frame, site, redirected = handler(match.func), sys._getframe(1), None, False
    while view and frame:
        code, test = frame.f_code, frame.f_locals.get("self")
        redirected = redirected or code.co_name in ("_handle_redirects", "assertRedirects")
        if not site and own(code.co_filename) and isinstance(test, unittest.TestCase):
            site = f"{os.path.relpath(code.co_filename)}:{frame.f_lineno}"
            lines.add(f"test {os.path.relpath(inspect.getfile(type(test)))}#{type(test).__name__}.{test._testMethodName} {view}")
            if not redirected:
                lines.add(f"request {site} {view}")
        frame = frame.f_back
    return match


with contextlib.redirect_stdout(sys.stderr), contextlib.suppress(SystemExit):
    django.setup()
    add_routes(get_resolver().url_patterns, "")
    BaseHandler.resolve_request = resolve_request
    call_command("test", interactive=False, verbosity=0)
print("files .py", *sorted(lines), sep="\n")
