#!/bin/sh
# Runs as root in the machine's tree: configure.sh USER PUBLIC-KEY
set -eu

useradd --create-home --shell /bin/bash "$1"
install -d -m 700 -o "$1" -g "$1" "/home/$1/.ssh"
echo "$2" >"/home/$1/.ssh/authorized_keys"
echo "$1 ALL=(ALL) NOPASSWD: ALL" >"/etc/sudoers.d/$1"
chmod 440 "/etc/sudoers.d/$1"

echo iskios >/etc/hostname
echo "127.0.0.1 localhost iskios" >/etc/hosts
echo "/dev/vda1 / ext4 defaults 0 0" >/etc/fstab

# QEMU's user-mode network.
printf '[Match]\nType=ether\n\n[Network]\nDHCP=ipv4\n' >/etc/systemd/network/wired.network
rm -f /etc/resolv.conf
echo "nameserver 10.0.2.3" >/etc/resolv.conf
systemctl enable systemd-networkd.service

# Under emulation these would take the CPU for minutes.
systemctl mask apt-daily.timer apt-daily-upgrade.timer e2scrub_all.timer e2scrub_reap.service
