#!/usr/bin/env bash
# Runs a Linux program on an emulated CPU that has AVX-512, which QEMU lacks. It boots a bare system
# that holds only the program and its libraries, prints the output at the end, and exits as it did.
#
# Usage: run-in-bochs.sh PROGRAM [ARGUMENT]...
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/scripts/debian.sh"
need_packages bochs bochs-term bochsbios vgabios isolinux syslinux-common genisoimage cpio

# These two are unpacked and not installed, since they would replace parts of this system.
system=$root/target/bochs-system
if [ ! -e "$system/bin/busybox" ]; then
  kernel=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends:/ { print $2; exit }')
  mkdir -p "$system"
  (cd "$system" && apt-get download -qq "$kernel" busybox-static && for package in *.deb; do dpkg -x "$package" .; done)
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/files/{dev,proc,tmp} "$work/disc"
strip -o "$work/files/program" "$1"
ldd "$1" | grep -o '/[^ ]*' | xargs cp --parents --dereference -t "$work/files"
cp "$system/bin/busybox" "$work/files"
shift
cat >"$work/files/init" <<END
#!/busybox sh
/busybox mount -t proc proc /proc
/busybox mount -t devtmpfs dev /dev
/program ${*@Q} </dev/null
echo "exit status \$?"
/busybox sleep 1
/busybox poweroff -f
END
chmod +x "$work/files/init"

cd "$work"
(cd files && find . | cpio --quiet -o -H newc) >disc/initrd
cp "$system"/boot/vmlinuz-* disc/linux
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 disc
# Bochs gives sizes for the compact form of saved registers that Linux rejects, along with all of AVX.
echo 'default linux initrd=initrd console=ttyS0,115200 quiet mitigations=off clearcpuid=xsaves,xsavec,pku,fsrm' >disc/isolinux.cfg
genisoimage -quiet -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table -o disc.iso disc
cat >bochsrc <<END
cpu: model=corei7_icelake_u, ips=200000000
megs: 1024
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial
display_library: term
sound: driver=dummy
log: log
END
# Debian's Bochs starts in its debugger, and needs a terminal.
echo continue >commands
TERM=vt100 script -qc 'bochs -q -f bochsrc -rc commands' /dev/null </dev/null >/dev/null || true
tr -d '\r' <serial | tee output
exit "$(sed -n 's/^exit status //p' output | grep . || echo 125)"
