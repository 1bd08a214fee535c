//! Joins the cut-down test files of a Go package into one, since a single file that does not compile fails them all.

use gix::bstr::ByteSlice;

use super::cut::CutFile;
use super::piece::PieceKind;
use crate::data::Path;
use crate::text::message::pattern;

impl CutFile<'_> {
    /// Tells whether a Go file keeps nothing but its `package` line.
    pub fn is_bare_go_file(&self) -> bool {
        self.kept_pieces().count() <= 1
    }

    /// Tells whether the code of the file at `path` means the same when it stands in this one. It does not in another
    /// package, or when it is built for some systems only.
    pub fn can_take_in(&self, path: &Path, other: &Self) -> bool {
        let system = pattern!(
            r"_(?:aix|android|darwin|\w+bsd|ios|js|linux|plan9|solaris|wasm|windows|386|amd64|arm|arm64)_test\.go$"
        );
        let package_line = |cut: &Self| (!cut.is_kept.is_empty()).then(|| cut.file.compared_text(0));
        package_line(self) == package_line(other)
            && !system.is_match(&path.to_string())
            && !["//go:build", "// +build"].iter().any(|constraint| other.file.source.contains_str(constraint))
    }

    /// Returns this file's source with the kept code of the others after it. Their imports go on the `package` line, so
    /// that every line keeps its number.
    pub fn go_source_with(&self, others: &[&Self]) -> Vec<u8> {
        let mut source = self.source();
        let Some(package_line) = self.file.pieces.first() else { return source };
        let mut imports: Vec<&[u8]> = self.go_imports().collect();
        let mut added_imports = Vec::new();
        for other in others {
            for import in other.go_imports() {
                if !imports.contains(&import) {
                    imports.push(import);
                    added_imports.extend([b"; import ", import].concat());
                }
            }
            for (index, piece) in other.file.pieces.iter().enumerate().skip(1) {
                if other.is_kept[index] && piece.parent.is_none() && piece.kind != PieceKind::ImportList {
                    source.extend([b"\n", other.file.text_of(index), b"\n"].concat());
                }
            }
        }
        source.splice(package_line.bytes.end..package_line.bytes.end, added_imports);
        source
    }

    fn go_imports(&self) -> impl Iterator<Item = &[u8]> {
        let lists = self.file.pieces_of_kind(PieceKind::ImportList);
        let imports = lists.flat_map(|list| self.file.subtree(list).skip(1));
        imports.filter(|&import| self.is_kept[import]).map(|import| self.file.text_of(import))
    }
}
