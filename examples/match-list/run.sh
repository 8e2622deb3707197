#!/bin/sh
# Uploads two Fruitbots bots, plays a list of matches between them, and prints the results as CSV.
# Usage: run.sh BOT_FILE BOT_FILE [MATCHES]
set -eu
: "${2:?give the files of two bots}"
matches=${3:-50000}
api=${LUDUS_SERVER:-http://127.0.0.1:7700}/api/v1

get() { curl -sS --fail-with-body -H "authorization: Bearer ${LUDUS_TOKEN:-}" "$@"; }
# Like get, but a refusal goes to stderr.
call() { answer=$(get "$@") || { printf '%s\n' "$answer" >&2 && exit 1; }; }
# The first field of this name in the last answer.
field() { printf '%s\n' "$answer" | tr '{,}' '\n\n\n' | sed -n "s/^\"$1\"://p" | sed -n '1{s/"//g;p;}'; }

call "$api/bots" -F game=fruitbots -F name=one -F 'file=@-;filename=bot.js' <"$1"
one=one@$(field version)
call "$api/bots" -F game=fruitbots -F name=two -F 'file=@-;filename=bot.js' <"$2"
two=two@$(field version)

list=$(mktemp)
trap 'rm -f "$list"' EXIT
awk -v matches="$matches" -v one="$one" -v two="$two" 'BEGIN {
  for (n = 1; n <= matches; n++)
    printf "{\"bots\":[\"%s\",\"%s\"],\"seed\":%d,\"options\":{\"size\":\"small\"},\"tag\":\"game-%d\"}\n",
      n % 2 ? one : two, n % 2 ? two : one, n, n
}' >"$list"
call "$api/evaluations/list?game=fruitbots&moveMs=1000" -X POST -T "$list" \
  -H 'content-type: application/x-ndjson'
id=$(field id)

while [ "$(field status)" = running ]; do
  sleep 1
  call "$api/evaluations/$id/progress"
  echo "evaluation $id: $(field played) of $matches" >&2
done
[ "$(field status)" = finished ] || { printf '%s\n' "$answer" >&2 && exit 1; }
get "$api/evaluations/$id/matches.csv"
