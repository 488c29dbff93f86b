#!/bin/sh
# Each maintainer script of a kernel's package. The hooks make the initramfs and the boot menu.
set -e

release=@RELEASE@
case $DPKG_MAINTSCRIPT_NAME:$1 in
postinst:configure) depmod "$release" ;;
prerm:remove) find "/lib/modules/$release" -maxdepth 1 -name 'modules.*' -delete ;;
esac

hooks=/etc/kernel/$DPKG_MAINTSCRIPT_NAME.d
if [ -d "$hooks" ]; then
	DEB_MAINT_PARAMS="$*" run-parts --report --exit-on-error \
		--arg="$release" --arg="/boot/vmlinuz-$release" "$hooks"
fi
