#!/bin/sh
# Installs git-szz with its man page and completions. In a checkout it builds the program first. It needs no root.
set -eu

usage() {
	echo "usage: ./install.sh [--prefix DIR] [--uninstall]"
}

die() {
	echo "fatal: $1" >&2
	[ $# -lt 2 ] || echo "hint: $2" >&2
	exit 1
}

make_bin_folder() {
	if ! mkdir -p "$prefix/bin" 2>/dev/null || [ ! -w "$prefix/bin" ]; then
		die "cannot write to $prefix/bin" "choose another place with --prefix"
	fi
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
case $(uname -s 2>/dev/null) in
MINGW* | MSYS* | CYGWIN*) name=git-szz.exe ;;
*) name=git-szz ;;
esac
program=$prefix/bin/$name

if [ -n "$uninstall" ]; then
	[ -x "$program" ] || die "there is no git-szz in $prefix/bin" "if you installed it elsewhere, name that place with --prefix"
	"$program" setup --uninstall "$@"
	rm "$program"
	echo "removed $program"
	exit 0
fi

case $0 in
*/*) source=$(CDPATH='' cd -- "${0%/*}/" && pwd) ;;
*) source=$PWD ;;
esac
PATH_AS_GIVEN=$PATH

# A release archive has the program beside this script, and a checkout has the source.
if [ -f "$source/Cargo.toml" ]; then
	PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
	command -v cargo >/dev/null ||
		die "cargo, Rust's build tool, is not installed" "install Rust 1.95 or later from https://rustup.rs, then run this again"
	command -v "${CC:-cc}" >/dev/null ||
		die "there is no C compiler, which the language grammars need" "install gcc or clang, then run this again"
	make_bin_folder
	target=${CARGO_TARGET_DIR:-$source/target}
	cargo build --release --locked --manifest-path "$source/Cargo.toml" --target-dir "$target"
	built=$target/release/$name
else
	built=$source/$name
	[ -f "$built" ] || die "there is neither $name nor its source in $source" "unpack the whole archive for this system, then run this again"
	"$built" --version >/dev/null || die "$built does not run on this system" "take the archive for $(uname -sm)"
	make_bin_folder
fi

# A rename replaces the program even while an older one is running.
cp "$built" "$program.new"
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
