#!/bin/sh
# Puts foldgui in this user's applications menu and lets .foldgui files open in it. --remove undoes both.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$share/applications/foldgui.desktop
icon=$share/icons/hicolor/scalable/apps/foldgui.svg
kind=$share/mime/packages/foldgui.xml

case ${1:-} in
--remove)
    rm -f "$entry" "$icon" "$kind"
    echo "foldgui is off the menu."
    ;;
"")
    mkdir -p "${entry%/*}" "${icon%/*}" "${kind%/*}"
    # A desktop entry unescapes its command twice, once as a string and once as a quoted argument.
    program=$(printf '%s' "$here/foldgui" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
    { grep -v '^Exec=' "$here/foldgui.desktop" && printf 'Exec="%s" %%f\n' "$program"; } >"$entry"
    cat "$here/foldgui.svg" >"$icon"
    cat >"$kind" <<'END'
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-foldgui">
    <comment>foldgui project</comment>
    <icon name="foldgui"/>
    <glob pattern="*.foldgui"/>
  </mime-type>
</mime-info>
END
    echo "foldgui is on the menu. Run this again if you move $here."
    ;;
*)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
# Not every desktop has these, or needs them.
update-mime-database "$share/mime" 2>/dev/null || true
update-desktop-database "$share/applications" 2>/dev/null || true
