//! Holds our pack reader against gix's, for every object of seeded repositories.

use fastrand::Rng;
use gix::hash::Kind as HashKind;
use gix::objs::{Find, Kind};
use gix::odb::pack::data::entry::Header;

use super::PackReader;
use crate::base::limits;
use crate::data::Id;
use crate::repo::test_repository::TestRepository;

const COMMITS_PER_BRANCH: usize = 150;
/// Git's own default allows chains of 50 deltas, and the test must hold longer ones.
const LONG_CHAIN: usize = 100;

/// Returns lines of random letters, which share nothing with other such text.
fn random_lines(random: &mut Rng, count: usize) -> Vec<String> {
    let line = |_| std::iter::repeat_with(|| random.alphanumeric()).take(60).chain(['\n']).collect();
    (0..count).map(line).collect()
}

fn add_file(stream: &mut String, path: &str, content: &str) {
    *stream += &format!("M 100644 inline {path}\ndata {}\n{content}\n", content.len());
}

/// Writes one more pack, with a branch that edits one file in every commit and so makes a long chain of deltas. The
/// branch also has an empty file, and a large one whose deltas copy more than 64 KiB at a time.
fn import_branch(repository: &TestRepository, branch: &str, random: &mut Rng) {
    let mut edited = random_lines(random, 40);
    let mut large = random_lines(random, 4000);
    let mut stream = String::new();
    for commit in 0..COMMITS_PER_BRANCH + 3 {
        stream += &format!("commit refs/heads/{branch}\nmark :{}\n", commit + 1);
        stream += &format!("committer Test <test@example.invalid> {commit} +0000\ndata <<END\n");
        stream += &format!("{}END\n", random_lines(random, commit % 7).concat());
        // Some commits are merges, of two parents or of three.
        for nth in 1..[1, 1, 2, 3][commit % 4] {
            stream += &format!("merge :{}\n", commit - nth);
        }
        let lines = if commit < COMMITS_PER_BRANCH { &mut edited } else { &mut large };
        let line = random.usize(..lines.len());
        lines[line] = random_lines(random, 1).concat();
        add_file(&mut stream, &format!("src/{}-lines", lines.len()), &lines.concat());
        if commit == 0 {
            add_file(&mut stream, "empty", "");
        }
    }
    repository.git("-c fastimport.unpackLimit=0 fast-import --quiet --depth=4000", stream.as_bytes());
}

fn open_reader(repository: &TestRepository, hash: HashKind) -> PackReader {
    PackReader::open(&[repository.path().join("objects")], hash)
}

fn packed_ids(reader: &PackReader) -> Vec<Id> {
    reader.packs.iter().flat_map(|pack| pack.index.iter()).map(|entry| entry.oid).collect()
}

/// Returns the headers of the deltas that lead from an object down to its base.
fn chain_of(reader: &PackReader, id: Id) -> Vec<Header> {
    let location = reader.locate(id).unwrap();
    let pack = &reader.packs[location.pack];
    let mut offset = location.offset;
    let mut chain = Vec::new();
    loop {
        let entry = pack.data.entry(offset).unwrap();
        offset = match entry.header {
            Header::OfsDelta { base_distance } => offset - base_distance,
            Header::RefDelta { base_id } => pack.offset_of(base_id).unwrap(),
            _ => return chain,
        };
        chain.push(entry.header);
    }
}

/// Reads every object in a random order, so that chains are met both cached and cold. Returns the longest chain.
fn assert_reads_like_gix(repository: &TestRepository, hash: HashKind, random: &mut Rng) -> Vec<Header> {
    let reader = open_reader(repository, hash);
    let database = gix::odb::at(repository.path().join("objects"), hash).unwrap();
    let mut ids = repository.ids("cat-file --batch-all-objects --batch-check=%(objectname)", b"");
    random.shuffle(&mut ids);
    let mut buffer = Vec::new();
    for &id in &ids {
        let expected = database.try_find(&id, &mut buffer).unwrap().unwrap();
        let object = reader.read(id, expected.kind).unwrap_or_else(|| panic!("{id} was not read"));
        assert!(object.kind == expected.kind && object.bytes[..] == *expected.data, "{id} differs");

        let mut start_buffer = [0; _];
        let start = reader.read_start_of_commit(id, &mut start_buffer);
        let parent_count = memchr::memmem::find_iter(expected.data, b"\nparent ").count();
        let has_start = expected.kind == Kind::Commit && parent_count <= 2 && chain_of(&reader, id).is_empty();
        assert_eq!(start.is_some(), has_start, "{id}");
        assert!(expected.data.starts_with(start.unwrap_or_default()), "{id} starts differently");
    }
    assert!(reader.read(hash.null(), Kind::Blob).is_none());
    ids.iter().map(|&id| chain_of(&reader, id)).max_by_key(Vec::len).unwrap()
}

#[test]
fn every_object_is_read_as_gix_reads_it() {
    for hash in [HashKind::Sha1, HashKind::Sha256] {
        let mut random = Rng::with_seed(5);
        let repository = TestRepository::new(hash);
        import_branch(&repository, "one", &mut random);
        import_branch(&repository, "other", &mut random);
        assert_eq!(open_reader(&repository, hash).packs.len(), 2);
        let chain = assert_reads_like_gix(&repository, hash, &mut random);
        assert!(chain.len() >= LONG_CHAIN && matches!(chain[0], Header::OfsDelta { .. }));

        repository.git("-c repack.useDeltaBaseOffset=false repack -q -a -d -f --threads=1", b"");
        let chain = assert_reads_like_gix(&repository, hash, &mut random);
        assert!(matches!(chain[0], Header::RefDelta { .. }));
    }
}

#[test]
fn an_object_beyond_the_limit_is_left_to_gix() {
    let repository = TestRepository::new(HashKind::Sha1);
    let content = "a".repeat(limits::FILE_BYTES + 1);
    let stream = format!("blob\ndata {}\n{content}\n", content.len());
    repository.git("-c fastimport.unpackLimit=0 -c pack.compression=1 fast-import --quiet", stream.as_bytes());
    let reader = open_reader(&repository, HashKind::Sha1);
    assert!(reader.read(packed_ids(&reader)[0], Kind::Blob).is_none());
}

#[test]
fn a_damaged_entry_is_left_to_gix() {
    let repository = TestRepository::new(HashKind::Sha1);
    let content = random_lines(&mut Rng::with_seed(6), 100).concat();
    let stream = format!("blob\ndata {}\n{content}\n", content.len());
    repository.git("-c fastimport.unpackLimit=0 fast-import --quiet", stream.as_bytes());
    let pack_file = open_reader(&repository, HashKind::Sha1).packs[0].data.path().to_owned();
    let mut bytes = std::fs::read(&pack_file).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    std::fs::remove_file(&pack_file).unwrap();
    std::fs::write(&pack_file, bytes).unwrap();
    let reader = open_reader(&repository, HashKind::Sha1);
    assert!(reader.read(packed_ids(&reader)[0], Kind::Blob).is_none());
}
