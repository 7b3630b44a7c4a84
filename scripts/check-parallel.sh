#!/usr/bin/env bash
# Runs the manual's commands for many machines, through two SSH servers that it starts on loopback,
# and compares the results with those of one process. Installing needs root or sudo.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/debian.sh

need_packages parallel openssh-server openssh-client rsync
cargo build --locked --quiet
project=$PWD
PATH=${CARGO_TARGET_DIR:-$project/target}/debug:$PATH
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$work"' EXIT
cd "$work"
export PARALLEL_HOME=$work
# `--env PATH` stands in for installing fieldsweep on each machine.
export PARALLEL="--will-cite --env PATH --workdir $work/remote"

# Starts the servers, and lists them in the file `machines`.
start_servers() {
  local server port
  [ "$(id -u)" != 0 ] || mkdir -p /run/sshd
  ssh-keygen -q -t ed25519 -N '' -f host
  ssh-keygen -q -t ed25519 -N '' -f user
  for server in 1 2; do
    port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    /usr/sbin/sshd -D -E "$work/server$server.log" -f /dev/null -h "$work/host" -o "ListenAddress=127.0.0.1:$port" \
      -o "AuthorizedKeysFile=$work/user.pub" -o PasswordAuthentication=no -o KbdInteractiveAuthentication=no \
      -o StrictModes=no -o PidFile=none &
    echo "[127.0.0.1]:$port $(cat host.pub)" >>known
    echo "2/ssh -F /dev/null -i $work/user -o UserKnownHostsFile=$work/known -o BatchMode=yes -p $port 127.0.0.1" >>machines
    for _ in {1..100}; do grep -qs listening "server$server.log" && break; sleep 0.1; done
  done
}

# Runs the first block of shell commands below the manual's heading `### $1`.
run_manual() {
  local commands
  commands=$(sed -n "/^### $1\$/,/^\`\`\`\$/p" "$project/docs/commands.md" | sed '1,/^```sh$/d; $d')
  [ -n "$commands" ]
  bash -eo pipefail -c "$commands"
}

# Prints the name and verdict of each test in the reports on standard input, sorted.
verdicts() {
  grep -Eo '[a-z]+/[0-9]+ +(accepted|wrong answer)' | tr -s ' ' | sort
}

check_judging() {
  fieldsweep solution --lang c >mine.c
  run_manual 'Judging a recipe' | verdicts >from-servers
  fieldsweep judge corpus.toml mine.c | verdicts | cmp - from-servers
  [ "$(grep -c accepted from-servers)" = 20 ]

  cp "$project/data/solutions/buggy.c" mine.c
  if run_manual 'Judging a recipe' >report; then
    echo 'A wrong program was accepted.' >&2
    exit 1
  fi
  verdicts <report | cmp - <(fieldsweep judge corpus.toml mine.c | verdicts)
  echo 'The verdicts from two servers are those of one process.'
}

check_making() {
  run_manual 'Making a corpus' 2>report
  grep -q '0 made, 20 already there' report
  fieldsweep gen --quiet --recipe corpus.toml -o alone/corpus
  diff -r corpus alone/corpus
  echo 'The corpus from two servers is that of one process, with its manifest.'
}

check_solving() {
  fieldsweep gen --size 100MB -o big.in
  run_manual 'Solving a stored input'
  fieldsweep solve big.in | cmp - big.ans
  echo 'The answer from two servers is that of one process.'
}

cat >corpus.toml <<'RECIPE'
version = 1

[[set]]
name = "tiny"
files = 11
size = "100KB"
rows = "1..8"
cols = "1..8"
compress = "zst"

[[set]]
name = "judge"
files = 9
size = "1MB"
answers = false
RECIPE

start_servers
check_judging
check_making
check_solving
# Both servers must have had work.
grep -q Accepted server1.log
grep -q Accepted server2.log
