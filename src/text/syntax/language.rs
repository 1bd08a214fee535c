//! The language table. A new language is one more row.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::data::Path;

#[derive(Debug)]
pub struct Language {
    pub name: &'static str,
    /// File extensions, or whole file names.
    suffixes: &'static [&'static str],
    pub(super) grammar: Option<fn() -> tree_sitter::Language>,
    /// The grammar's node kinds that are named functions.
    pub(super) functions: &'static [&'static str],
    pub(super) line_comments: &'static [&'static str],
    pub(super) block_comment: Option<(&'static str, &'static str)>,
    pub(super) quotes: &'static [u8],
    /// Whether indentation is meaning.
    pub indented: bool,
    /// Whether the code stands in the cells of a Jupyter notebook.
    pub(super) in_cells: bool,
}

const PLAIN: Language = Language {
    name: "text",
    suffixes: &[],
    grammar: None,
    functions: &[],
    line_comments: &[],
    block_comment: None,
    quotes: b"",
    indented: false,
    in_cells: false,
};
const SLASHES: Language =
    Language { line_comments: &["//"], block_comment: Some(("/*", "*/")), quotes: b"\"'", ..PLAIN };
const HASHES: Language = Language { line_comments: &["#"], quotes: b"\"'", ..PLAIN };
const SCRIPT: Language = Language {
    functions: &[
        "function_declaration",
        "generator_function_declaration",
        "method_definition",
        "function_expression",
        "arrow_function",
    ],
    quotes: b"\"'`",
    ..SLASHES
};

static LANGUAGES: &[Language] = &[
    Language {
        name: "C",
        suffixes: &["c"],
        grammar: Some(|| tree_sitter_c::LANGUAGE.into()),
        functions: &["function_definition"],
        ..SLASHES
    },
    Language {
        name: "C++",
        // A header may be either language, and this grammar reads both.
        suffixes: &["h", "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "inl", "cu"],
        grammar: Some(|| tree_sitter_cpp::LANGUAGE.into()),
        functions: &["function_definition"],
        ..SLASHES
    },
    Language {
        name: "Java",
        suffixes: &["java"],
        grammar: Some(|| tree_sitter_java::LANGUAGE.into()),
        functions: &["method_declaration", "constructor_declaration"],
        ..SLASHES
    },
    Language {
        name: "Python",
        suffixes: &["py", "pyi", "pyw"],
        grammar: Some(|| tree_sitter_python::LANGUAGE.into()),
        functions: &["function_definition"],
        block_comment: Some(("\"\"\"", "\"\"\"")),
        indented: true,
        ..HASHES
    },
    Language {
        name: "JavaScript",
        suffixes: &["js", "mjs", "cjs", "jsx"],
        grammar: Some(|| tree_sitter_javascript::LANGUAGE.into()),
        ..SCRIPT
    },
    Language {
        name: "TypeScript",
        suffixes: &["ts", "mts", "cts"],
        grammar: Some(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()),
        ..SCRIPT
    },
    Language {
        name: "TSX",
        suffixes: &["tsx"],
        grammar: Some(|| tree_sitter_typescript::LANGUAGE_TSX.into()),
        ..SCRIPT
    },
    Language {
        name: "Go",
        suffixes: &["go"],
        grammar: Some(|| tree_sitter_go::LANGUAGE.into()),
        functions: &["function_declaration", "method_declaration"],
        quotes: b"\"'`",
        ..SLASHES
    },
    Language {
        name: "Rust",
        suffixes: &["rs"],
        grammar: Some(|| tree_sitter_rust::LANGUAGE.into()),
        functions: &["function_item"],
        quotes: b"\"",
        ..SLASHES
    },
    Language {
        name: "Ruby",
        suffixes: &["rb", "rake", "gemspec", "Rakefile", "Gemfile"],
        grammar: Some(|| tree_sitter_ruby::LANGUAGE.into()),
        functions: &["method", "singleton_method"],
        block_comment: Some(("=begin", "=end")),
        ..HASHES
    },
    Language {
        name: "PHP",
        suffixes: &["php", "phtml"],
        grammar: Some(|| tree_sitter_php::LANGUAGE_PHP.into()),
        functions: &["function_definition", "method_declaration"],
        line_comments: &["//", "#"],
        ..SLASHES
    },
    Language {
        name: "C#",
        suffixes: &["cs"],
        grammar: Some(|| tree_sitter_c_sharp::LANGUAGE.into()),
        functions: &[
            "method_declaration",
            "constructor_declaration",
            "local_function_statement",
            "property_declaration",
        ],
        ..SLASHES
    },
    Language {
        name: "shell",
        suffixes: &["sh", "bash", "zsh", "ksh"],
        grammar: Some(|| tree_sitter_bash::LANGUAGE.into()),
        functions: &["function_definition"],
        ..HASHES
    },
    Language {
        name: "C-like",
        suffixes: &[
            "m", "mm", "S", "kt", "kts", "scala", "swift", "dart", "groovy", "gradle", "proto", "zig", "dts", "dtsi",
            "y", "l", "lds", "scss", "less", "glsl", "sol",
        ],
        ..SLASHES
    },
    // Double quotes stand escaped in a cell.
    Language { name: "notebook", suffixes: &["ipynb"], in_cells: true, quotes: b"'", ..HASHES },
    Language { name: "CSS", suffixes: &["css"], line_comments: &[], ..SLASHES },
    Language { name: "YAML", suffixes: &["yml", "yaml"], indented: true, ..HASHES },
    Language {
        name: "hash-commented",
        suffixes: &[
            "pl",
            "pm",
            "fish",
            "r",
            "R",
            "ex",
            "exs",
            "jl",
            "tcl",
            "awk",
            "ps1",
            "nix",
            "tf",
            "toml",
            "cmake",
            "mk",
            "am",
            "ac",
            "m4",
            "bzl",
            "conf",
            "cfg",
            "Makefile",
            "Kconfig",
            "Dockerfile",
            "CMakeLists.txt",
            "meson.build",
            "configure",
        ],
        ..HASHES
    },
    Language {
        name: "dash-commented",
        suffixes: &["lua", "sql", "hs", "elm", "adb", "ads"],
        line_comments: &["--"],
        ..HASHES
    },
    Language {
        name: "markup",
        suffixes: &["xml", "html", "htm", "xsd", "svg", "vue"],
        block_comment: Some(("<!--", "-->")),
        ..PLAIN
    },
];

impl Language {
    pub fn of(path: &Path) -> &'static Self {
        static BY_SUFFIX: LazyLock<FxHashMap<&[u8], &Language>> = LazyLock::new(|| {
            let rows =
                |language: &'static Language| language.suffixes.iter().map(move |one| (one.as_bytes(), language));
            LANGUAGES.iter().flat_map(rows).collect()
        });
        BY_SUFFIX.get(path.extension()).or_else(|| BY_SUFFIX.get(path.file_name())).copied().unwrap_or(&PLAIN)
    }

    /// In which comments and strings are words like any other.
    pub fn text() -> &'static Self {
        &PLAIN
    }

    /// The same for languages between whose files code moves unchanged.
    pub fn family(&self) -> &'static str {
        match self.name {
            "C++" => "C",
            "TypeScript" | "TSX" => "JavaScript",
            name => name,
        }
    }

    pub fn has_grammar(&self) -> bool {
        self.grammar.is_some()
    }
}
