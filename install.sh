#!/bin/sh
# Builds git-szz and installs it with its man page and completions. Needs no root.
set -eu

usage() {
	echo "usage: ./install.sh [--prefix DIR] [--uninstall]"
}

die() {
	echo "fatal: $1" >&2
	[ $# -lt 2 ] || echo "hint: $2" >&2
	exit 1
}

prefix=
uninstall=
while [ $# -gt 0 ]; do
	case $1 in
	--prefix)
		[ $# -ge 2 ] || { usage >&2; exit 129; }
		prefix=$2
		shift
		;;
	--prefix=*) prefix=${1#*=} ;;
	--uninstall) uninstall=yes ;;
	-h | --help) usage; exit 0 ;;
	*) usage >&2; exit 129 ;;
	esac
	shift
done

# Without a prefix, setup puts completions where XDG_DATA_HOME says that the shells look.
if [ -n "$prefix" ]; then
	case $prefix in
	"~"/*) prefix=$HOME/${prefix#??} ;;
	/*) ;;
	*) prefix=$PWD/$prefix ;;
	esac
	prefix=${prefix%/}
	set -- --prefix "${prefix:-/}"
else
	prefix=$HOME/.local
fi
program=$prefix/bin/git-szz

if [ -n "$uninstall" ]; then
	[ -x "$program" ] || die "there is no git-szz in $prefix/bin" "if you installed it elsewhere, name that place with --prefix"
	"$program" setup --uninstall "$@"
	rm "$program"
	echo "removed $program"
	exit 0
fi

PATH_AS_GIVEN=$PATH
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
command -v cargo >/dev/null ||
	die "cargo, Rust's build tool, is not installed" "install Rust 1.95 or later from https://rustup.rs, then run this again"
command -v "${CC:-cc}" >/dev/null ||
	die "there is no C compiler, which the language grammars need" "install gcc or clang, then run this again"
mkdir -p "$prefix/bin" 2>/dev/null && [ -w "$prefix/bin" ] && writable=yes || writable=
[ -n "$writable" ] || die "cannot write to $prefix/bin" "choose another place with --prefix"

source=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
target=${CARGO_TARGET_DIR:-$source/target}
cargo build --release --locked --manifest-path "$source/Cargo.toml" --target-dir "$target"

# A rename replaces the program even while an older one is running.
cp "$target/release/git-szz" "$program.new"
chmod 755 "$program.new"
mv -f "$program.new" "$program"
echo "installed $program"
"$program" setup "$@"

case :$PATH_AS_GIVEN: in
*:"$prefix/bin":* | *:"$prefix/bin/":*) ;;
*)
	echo "warning: $prefix/bin is not on your PATH, so git will not find 'git szz'" >&2
	echo "hint: add this to your shell's profile: export PATH=\"$prefix/bin:\$PATH\"" >&2
	;;
esac
