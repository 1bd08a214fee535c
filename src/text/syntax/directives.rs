//! Recognises comments that a compiler or a tool obeys. Changing one changes behaviour, so they count as code.

/// A directive starts with one of these, after the comment's marker and any spaces.
#[rustfmt::skip]
const OPENINGS: &[&str] = &[
    // Compilers, interpreters and build systems
    "go:", "+build", "export ", "#cgo", "cgo ", "+kubebuilder", "+k8s:", "+genclient", "<reference ", "<amd-", "@jsx", "@flow",
    "@__PURE__", "#__PURE__", "webpack", "@vite-", "# source", "-*-", "coding:", "coding=", "encoding:", "cython:", "distutils:",
    "frozen_string_literal:", "typed:", "syntax=", "escape=", "CONFIG_", "$omp", "SBATCH", "compdef", "lint ", "language=",
    "fallthrough", "FALLTHROUGH", "FALLTHRU", "fall through", "Fall through", "fall-through", "NOTREACHED",
    "swift-tools-version", "@dart", "> using ", "+goose ", "+migrate ", "migrate:up", "migrate:down",
    // Type checkers, linters, formatters and coverage
    "type:", "mypy:", "pyright:", "pyre-", "noqa", "pylint:", "flake8:", "ruff:", "nosec", "isort:", "fmt:", "pragma:", "@ts-",
    "eslint", "tslint:", "biome-ignore", "prettier-ignore", "istanbul ignore", "c8 ignore", "jshint ", "global ", "nolint", "#nosec",
    "lint:", "NOLINT", "IWYU pragma", "clang-format o", "cppcheck-", "coverity[", "LCOV_", "NOSONAR", "CHECKSTYLE", "noinspection",
    "rubocop:", "shellcheck ", "hadolint ", "swiftlint:", "phpcs:", "@phpstan-", "@psalm-", "yamllint ", "yaml-language-server:",
    "swiftformat:", "ktlint-", "scalafix:", "scalastyle:", "ignore_for_file:", "credo:", "zig fmt:", "luacheck:", "tflint-ignore",
    "tfsec:", "checkov:",
];

/// These also start sentences, and count only with nothing like a sentence after them.
const ALSO_PROSE: &[&str] =
    &["export ", "global ", "lint ", "cgo ", "CONFIG_", "webpack", "eslint", "type:", "coding:", "encoding:"];

/// This many lower-case words after an opening look like a sentence.
const WORDS_OF_A_SENTENCE: usize = 2;

/// Tells whether a comment is a directive. `before` is the line up to the comment, and `text` is the comment without its
/// marker.
pub fn is_directive(before: &[u8], text: &[u8]) -> bool {
    let is_shebang = before.is_empty() && (text.starts_with(b"!/") || text.starts_with(b"! /"));
    if is_shebang {
        return true;
    }
    // TypeScript writes its directives after three slashes.
    let text = text.strip_prefix(b"/").unwrap_or(text).trim_ascii();
    let Some(opening) = OPENINGS.iter().find(|opening| text.starts_with(opening.as_bytes())) else { return false };
    let is_plain_word = |word: &&[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_lowercase);
    let plain_words = text[opening.len()..].split(|&byte| byte == b' ').filter(is_plain_word).count();
    let is_kconfig_option = text.ends_with(b" is not set");
    is_kconfig_option || !ALSO_PROSE.contains(opening) || plain_words < WORDS_OF_A_SENTENCE
}

#[cfg(test)]
mod tests {
    use crate::data::Path;
    use crate::text::lines::Text;
    use crate::text::syntax::{Language, lex};

    #[test]
    fn a_directive_has_tokens_and_a_remark_has_none() {
        for (path, line, is_code) in [
            ("a.go", "//go:build linux && !386", true),
            ("a.go", "// +build linux", true),
            ("a.sh", "#!/usr/bin/env bash", true),
            ("a.py", "# -*- coding: latin-1 -*-", true),
            ("a.py", "  # type: ignore[misc]", true),
            ("a.ts", "/// <reference types=\"node\" />", true),
            ("a.js", "/* eslint-disable no-console */", true),
            ("a.c", "/* FALLTHROUGH */", true),
            ("a.rb", "# frozen_string_literal: true", true),
            ("a.conf", "# CONFIG_USB is not set", true),
            ("Package.swift", "// swift-tools-version: 6.0", true),
            ("a.sql", "-- +goose Up", true),
            ("a.go", "// export the table to the caller", false),
            ("a.c", "/* global state is kept here */", false),
            ("a.py", "# type: the kind of thing that it is", false),
            ("a.rs", "//! The top of a module.", false),
        ] {
            let text = Text::new(line.into());
            assert_eq!(!lex(Language::of(&Path::new(path)), &text, 0..1).is_empty(), is_code, "{line}");
        }
    }
}
