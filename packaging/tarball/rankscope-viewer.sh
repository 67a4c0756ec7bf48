#!/bin/sh
# The bundled libraries would look for fonts and keyboard tables where they were built.
prefix=$(dirname "$(dirname "$(readlink -f "$0")")")
export FONTCONFIG_FILE="${FONTCONFIG_FILE:-$prefix/share/rankscope/fonts.conf}"
export XKB_CONFIG_ROOT="${XKB_CONFIG_ROOT:-$prefix/share/rankscope/xkb}"
# A module's Qt has plugins that do not fit this one. Only the X11 and offscreen platforms are bundled.
unset QT_PLUGIN_PATH QT_QPA_PLATFORM_PLUGIN_PATH
[ "${QT_QPA_PLATFORM:-}" = offscreen ] || export QT_QPA_PLATFORM=xcb
exec "$prefix/libexec/rankscope-viewer" "$@"
