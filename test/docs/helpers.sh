# Read by each page's shell before its first command. The entries in pages.js call these.

# An HTTP error is a failure, though curl alone exits with 0.
curl() {
  case " $* " in
    *' -f'* | *' --fail'*) command curl "$@" ;;
    *) command curl --no-progress-meter --fail-with-body "$@" ;;
  esac
}

# A page's `exit` gives a status, and leaves the shell open for the rest of the page.
exit() { return "${1:-$?}"; }

# answers PORT: waits for a server to listen there.
answers() { command curl -s --retry 120 --retry-delay 1 --retry-connrefused "http://127.0.0.1:$1/readyz"; }

# serve COMMAND...: what the reader runs in another terminal, in place of any earlier server.
serve() {
  stop_server
  env "$@" --port $DOCS_PORT &
  docs_server=$!
  answers $DOCS_PORT && kill -0 $docs_server
}

stop_server() {
  [ -z "$docs_server" ] || { kill $docs_server && wait $docs_server; }
  docs_server=
}

# first_id: the first match's id in its input.
first_id() { grep -oE '\b[a-z0-9]{8}(-[0-9]+){3}\b' | head -n 1; }

# The id of the newest evaluation.
evaluation() { ludus evaluations show --json | node -p 'JSON.parse(fs.readFileSync(0)).evaluation'; }

# The next page uses the same ports, so this one's servers must be gone.
trap 'clean_up 2>/dev/null; kill $(jobs -p) 2>/dev/null; wait' EXIT
