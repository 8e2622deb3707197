"""Serves a Flask app on PORT, whether its author starts it as a script or with `flask run`."""

import os
import runpy
import sys

import flask.cli

_, main, app_file = sys.argv
sys.argv = [main]
run = flask.Flask.run


def serve(app, *_arguments, **_options):
    # The reloader would be a second process, which polls the files on the bot's time.
    run(app, "127.0.0.1", int(os.environ["PORT"]), debug=False, use_reloader=False)
    sys.exit()


flask.Flask.run = serve
with open(main, "rb") as source:
    if b"__main__" in source.read():
        sys.path.insert(0, os.path.dirname(os.path.abspath(main)))
        runpy.run_path(main, run_name="__main__")
try:
    app = flask.cli.ScriptInfo(app_import_path=main).load_app()
except flask.cli.NoAppException:
    # A package's __init__.py is never taken for the main file, but may hold the app or its factory.
    app = flask.cli.ScriptInfo(app_import_path=app_file).load_app()
serve(app)
