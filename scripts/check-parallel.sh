#!/usr/bin/env bash
# Runs the manual's recipe for many machines, through two SSH servers that it starts on loopback,
# and compares the result with the answer from one process. Installing needs root or sudo.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/debian.sh

need_packages parallel openssh-server openssh-client rsync
cargo build --locked --quiet
PATH=${CARGO_TARGET_DIR:-$PWD/target}/debug:$PATH
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$work"' EXIT
cd "$work"
export PARALLEL_HOME=$work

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

fieldsweep gen --size 100MB -o big.in
# `--env PATH` stands in for installing fieldsweep on each machine.
fieldsweep split big.in --parts 8 -o 'part{}.in.zst' |
  parallel --will-cite --env PATH --sshloginfile machines --colsep '\t' --keep-order --halt now,fail=1 \
    --workdir "$work/remote" --transferfile '{1}' --cleanup fieldsweep solve '{1}' --format uva --first-field '{2}' >big.ans
fieldsweep solve big.in | cmp - big.ans
grep -q Accepted server1.log
grep -q Accepted server2.log
echo 'The answer from two servers is the answer from one process.'
