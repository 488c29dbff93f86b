#!/bin/sh
# Turns /scratch/root.tar into the disk /scratch/box.img, without root: make-disk.sh SIZE
set -eu
cd /scratch
rm -f root.img disk.img

# Unlike mke2fs, genext2fs takes the files' owners from an archive.
LC_ALL=C.UTF-8 genext2fs --block-size 4096 --size-in-blocks 262144 --bytes-per-inode 16384 --allow-holes \
	--tarball root.tar root.img
tune2fs -O has_journal,extents,dir_index,filetype root.img
# Status 1 says that it has brought the file system in line with those features.
e2fsck -fy root.img || [ $? = 1 ]

truncate --size "$1" disk.img
echo 'start=2048, type=83, bootable' | sfdisk --quiet disk.img
truncate --size $(($(stat --format %s disk.img) - 1048576)) root.img
resize2fs root.img
dd if=root.img of=disk.img bs=1M seek=1 conv=sparse,notrunc status=none
qemu-img convert -O qcow2 disk.img box.img
