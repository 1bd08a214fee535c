//! Proposes smaller sets of carried files, each with one test and what it uses. Nothing here runs a test.

use std::cmp::Reverse;

use gix::bstr::ByteSlice;

use super::carried_files::CarriedFiles;
use super::go_package::GoPackage;
use super::helpers::{NearbyFiles, is_conftest};
use crate::base::error::Result;
use crate::data::{File, FileRoles, Fix, Id, Path};
use crate::repo::{Repo, ScratchRepository};
use crate::stages::prove::discovery::{changed_tests, files_with_fix, is_test_file, parse, source_diffs};
use crate::stages::prove::source_names::has_word;
use crate::text::syntax::{CutFile, FailedRun, OutsideUses, TestFile, TestFocus, TestLanguage, TestSuspicion};

/// Only this many tests are tried. The failing one is nearly always the first.
const TESTS_TRIED: usize = 3;
/// Only this many files are searched for the failing test.
const FILES_SEARCHED: usize = 50;
/// A test that uses more files than this is carried without the rest, which each commit may have itself.
const MAX_HELPERS: usize = 200;

/// A file that may hold the test which shows the bug.
struct FileWithTests {
    path: Path,
    now: TestFile,
    before_fix: Option<TestFile>,
}

/// A file that a test uses. It has no pieces if it is data.
struct HelperFile {
    path: Path,
    pieces: Option<TestFile>,
}

/// How a test shows the bug.
#[derive(Clone, Copy)]
pub enum FailureKind {
    Hang,
    Error,
}

/// One way to cut the carried files down.
pub struct CutPlan {
    file: usize,
    focus: TestFocus,
    /// This tells whether the test was seen to fail in the whole file, which may instead have failed to load.
    pub has_failed: bool,
}

impl CutPlan {
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.file == other.file && self.focus == other.focus
    }

    pub fn has_same_rows(&self, other: &Self) -> bool {
        self.focus.has_same_rows(&other.focus)
    }

    pub fn is_for_same_test(&self, other: &Self) -> bool {
        self.file == other.file && self.focus.is_in_same_test(&other.focus)
    }
}

/// Knows the files of one fix, and cuts them down.
pub struct TestCutter<'a> {
    repo: &'a Repo,
    roles: &'a FileRoles,
    command: &'a str,
    /// This is the fix, or the commit that stands for it in the scratch repository.
    fix_commit: Id,
    whole: CarriedFiles,
    all_files: Vec<File>,
    files_with_tests: Vec<FileWithTests>,
    /// These are the lines that the fix removes from the source, and those that it adds.
    fixed_lines: Vec<u8>,
}

/// A test that may show the bug, with ever larger parts of it.
struct SuspectedTest {
    suspicion: TestSuspicion,
    plans: Vec<CutPlan>,
}

impl<'a> TestCutter<'a> {
    /// Returns `None` when the fix bears on no test that can be cut down.
    pub fn new(
        repo: &'a Repo,
        roles: &'a FileRoles,
        command: &'a str,
        fix: &Fix,
        fix_commit: Id,
        whole: &CarriedFiles,
    ) -> Result<Option<Self>> {
        let mut paths: Vec<Path> = Vec::new();
        for test in changed_tests(repo, roles, fix)? {
            if !paths.contains(&test.path) && !whole.named.paths().any(|named| *named == test.path) {
                paths.push(test.path);
            }
        }
        if paths.is_empty() {
            return Ok(None);
        }
        let all_files = files_with_fix(repo, fix)?;
        let (whole, fixed_lines) = (whole.clone(), fixed_lines(repo, roles, fix)?);
        let mut cutter =
            Self { repo, roles, command, fix_commit, whole, all_files, files_with_tests: Vec::new(), fixed_lines };
        for path in paths.iter().take(FILES_SEARCHED) {
            cutter.files_with_tests.extend(cutter.read_tests(fix, path)?);
        }
        Ok((!cutter.files_with_tests.is_empty()).then_some(cutter))
    }

    fn read_tests(&self, fix: &Fix, path: &Path) -> Result<Option<FileWithTests>> {
        let old_file = fix.parents.first().map(|&parent| self.repo.file_at(parent, path)).transpose()?.flatten();
        let before_fix = old_file.map(|file| parse(self.repo, &file)).transpose()?.flatten();
        if let Some(moved) = self.whole.moved_tests.iter().find(|moved| moved.origin == *path) {
            let now = TestFile::parse(path, &moved.source);
            return Ok(now.map(|now| FileWithTests { path: moved.path.clone(), now, before_fix }));
        }
        // The rest of a source file may hold the fix.
        let Some(file) =
            self.all_files.iter().find(|file| file.path == *path).filter(|_| is_test_file(self.roles, path))
        else {
            return Ok(None);
        };
        Ok(parse(self.repo, file)?.map(|now| FileWithTests { path: path.clone(), now, before_fix }))
    }

    /// Returns the cuts to try, given what the command printed without the fix. The likeliest test comes first, and each
    /// test's smallest cut.
    pub fn plans(&self, output: &str) -> Vec<CutPlan> {
        self.suspected_tests(output).into_iter().take(TESTS_TRIED).flat_map(|test| test.plans).collect()
    }

    /// Returns a cut that can be chosen before any run: one test with the rows that the fix adds. There is none unless
    /// the command names that test, or names none while the fix changes only one.
    pub fn plan_without_a_run(&self) -> Option<CutPlan> {
        let mut suspects = self.suspected_tests("");
        let named = suspects.iter().filter(|test| test.suspicion.is_named_by_command).count();
        let names_a_test = self.files_with_tests.iter().any(|file| file.now.has_test_named_by(self.command));
        if named != 1 && (suspects.len() != 1 || names_a_test) {
            return None;
        }
        let mut plans = suspects.swap_remove(0).plans;
        // The last part is the whole test, and the one before it lacks only the old rows.
        plans.pop();
        plans.pop()
    }

    /// Returns the parts of a test that may show the bug where the part that failed first cannot be tested.
    pub fn plans_beside(&self, plan: &CutPlan, failure: FailureKind) -> Vec<CutPlan> {
        let FileWithTests { now, before_fix, .. } = &self.files_with_tests[plan.file];
        let parts = match failure {
            FailureKind::Hang => now.without_assertions(&plan.focus).into_iter().collect(),
            FailureKind::Error => now.later_assertions(&plan.focus, before_fix.as_ref()),
        };
        parts.into_iter().map(|focus| CutPlan { focus, ..*plan }).collect()
    }

    fn suspected_tests(&self, output: &str) -> Vec<SuspectedTest> {
        let mut suspects = Vec::new();
        for (file, FileWithTests { path, now, before_fix }) in self.files_with_tests.iter().enumerate() {
            let run = FailedRun { command: self.command, output, file_name: &path.file_name().to_str_lossy() };
            for (suspicion, parts) in now.suspected_tests(before_fix.as_ref(), &run) {
                let plans = parts.into_iter().map(|focus| CutPlan { file, focus, has_failed: suspicion.has_failed });
                suspects.push(SuspectedTest { suspicion, plans: plans.collect() });
            }
        }
        suspects.sort_by_key(|test| Reverse(test.suspicion));
        suspects
    }

    /// Tells whether the test's own file still mentions a name after this cut.
    pub fn keeps_name(&self, plan: &CutPlan, name: &str) -> bool {
        let test = &self.files_with_tests[plan.file];
        has_word(&self.cut_test(test, &plan.focus, &OutsideUses::default()).source(), name)
    }

    /// Returns the files that one cut carries.
    pub fn carry_out(&self, plan: &CutPlan, work_tree: &ScratchRepository) -> Result<CarriedFiles> {
        let test = &self.files_with_tests[plan.file];
        let (helpers, uses) = self.gather_helpers(test, &plan.focus)?;
        let mut carried = self.without_other_tests(&test.path);
        let test_cut = self.cut_test(test, &plan.focus, &uses);
        carried.options =
            test_cut.labels().filter(|label| has_word(&self.fixed_lines, label)).map(str::to_owned).collect();
        carried.options.sort();
        carried.options.dedup();
        let mut helper_cuts = Vec::new();
        for HelperFile { path, pieces } in &helpers {
            match pieces.as_ref().map(|pieces| pieces.cut(None, &uses)) {
                Some(cut) => helper_cuts.push((path, cut)),
                None => carried.tests.extend(work_tree.files_in_commit(self.fix_commit, path)?),
            }
        }
        let mut source = test_cut.source();
        if test.now.language == TestLanguage::Go {
            helper_cuts.retain(|(_, cut)| !cut.is_bare_go_file());
            let joined: Vec<_> = helper_cuts.extract_if(.., |(path, cut)| test_cut.can_take_in(path, cut)).collect();
            source = test_cut.go_source_with(&joined.iter().map(|(_, cut)| cut).collect::<Vec<_>>());
            self.isolate_go_package(&mut carried, work_tree, &test.path)?;
        }
        for (path, cut) in &helper_cuts {
            self.add_file(&mut carried, work_tree, path, cut.source())?;
        }
        self.add_file(&mut carried, work_tree, &test.path, source)?;
        Ok(carried)
    }

    /// Only in Go can a helper use the test's file without importing it.
    fn cut_test<'t>(&self, test: &'t FileWithTests, focus: &TestFocus, uses: &OutsideUses) -> CutFile<'t> {
        match test.now.language {
            TestLanguage::Go => test.now.cut(Some(focus), uses),
            _ => test.now.cut(Some(focus), &test.now.classes_named_by(self.command)),
        }
    }

    /// Returns the files that the test uses, directly or through each other, and all the names that their kept code uses.
    fn gather_helpers(&self, test: &FileWithTests, focus: &TestFocus) -> Result<(Vec<HelperFile>, OutsideUses)> {
        let nearby = NearbyFiles::of(&test.path, self.roles, &self.all_files);
        let mut helpers: Vec<HelperFile> = Vec::new();
        let mut uses = OutsideUses::default();
        loop {
            let mut cuts = vec![(&test.path, self.cut_test(test, focus, &uses))];
            cuts.extend(
                helpers.iter().filter_map(|helper| Some((&helper.path, helper.pieces.as_ref()?.cut(None, &uses)))),
            );
            let mut all_uses = uses.clone();
            let mut used_files = Vec::new();
            for (path, cut) in cuts {
                all_uses.extend(cut.uses());
                used_files.extend(nearby.used_by(path, &cut));
            }
            let known_helpers = helpers.len();
            for file in used_files {
                let is_known = file.path == test.path || helpers.iter().any(|helper| helper.path == file.path);
                if !is_known && helpers.len() < MAX_HELPERS {
                    helpers.extend(self.read_helper(file, &all_uses)?);
                }
            }
            if helpers.len() == known_helpers && all_uses == uses {
                return Ok((helpers, uses));
            }
            uses = all_uses;
        }
    }

    /// Each commit keeps its own `conftest.py`, which suits it best, unless the fix changes that or the test uses it.
    fn read_helper(&self, file: &File, uses: &OutsideUses) -> Result<Option<HelperFile>> {
        let pieces = parse(self.repo, file)?;
        let is_needed = !is_conftest(&file.path)
            || self.whole.tests.paths().any(|path| *path == file.path)
            || pieces.as_ref().is_some_and(|pieces| pieces.has_fixture_among(uses));
        Ok(is_needed.then(|| HelperFile { path: file.path.clone(), pieces }))
    }

    /// Returns the whole files, without those that hold other tests and that the command does not name.
    fn without_other_tests(&self, test: &Path) -> CarriedFiles {
        let is_left_out = |path: &Path| {
            path != test
                && self.files_with_tests.iter().any(|file| file.path == *path)
                && !self.command.as_bytes().contains_str(path.file_name())
        };
        let mut carried = self.whole.clone();
        carried.tests.retain_written_files(|path| !is_left_out(path));
        carried.rewritten.retain(|path, _| !is_left_out(path));
        carried.moved_tests.retain(|moved| !is_left_out(&moved.path));
        carried
    }

    fn isolate_go_package(&self, carried: &mut CarriedFiles, work_tree: &ScratchRepository, test: &Path) -> Result<()> {
        carried.go_packages.retain(|package| !package.holds(test));
        if let Some(mut package) = GoPackage::around(self.repo, work_tree, self.fix_commit, test)? {
            package.keeps_carried_tests_only = true;
            carried.tests.retain_written_files(|path| !package.holds(path));
            carried.go_packages.push(package);
        }
        Ok(())
    }

    /// Carries the fix's file with this content. If that is the content that it has, it is carried as it is.
    fn add_file(
        &self,
        carried: &mut CarriedFiles,
        work_tree: &ScratchRepository,
        path: &Path,
        source: Vec<u8>,
    ) -> Result<()> {
        carried.tests.extend(work_tree.files_in_commit(self.fix_commit, path)?);
        let blob = self.repo.hash_of(&source)?;
        if self.all_files.iter().any(|file| file.path == *path && file.blob == blob) {
            return Ok(());
        }
        carried.rewrite(work_tree, path, source)
    }
}

fn fixed_lines(repo: &Repo, roles: &FileRoles, fix: &Fix) -> Result<Vec<u8>> {
    let mut lines = Vec::new();
    for diff in source_diffs(repo, roles, fix)? {
        let removed = diff.removed_lines().map(|line| diff.before.line(line));
        for line in removed.chain(diff.added_lines().map(|line| diff.after.line(line))) {
            lines.extend(line);
            lines.push(b'\n');
        }
    }
    Ok(lines)
}
