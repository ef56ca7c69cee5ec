//! Entries that come as tar archives, and as archives inside one another.

use std::fs;
use std::process::Command;

use super::forms::zip;
use super::{ALL_VALID, Cup};
use crate::scratch::Ran;

/// Packs `work/` with the real tar, which chooses the compression by the name.
fn tar(cup: &Cup, name: &str) -> Vec<u8> {
    let ran = Ran::of(Command::new("tar").args(["-caf", name, "./work"]).current_dir(cup.path("")));
    assert_eq!(ran.code, Some(0), "{ran:?}");
    fs::read(cup.path(name)).unwrap()
}

#[test]
fn every_packing_of_one_folder_is_the_same_entry() {
    let cup = Cup::untimed();
    cup.write("work/solve.sh", ALL_VALID);
    cup.write("work/.git/config", "");
    cup.write("work/target/CACHEDIR.TAG", "");
    cup.write("work/target/other.sh", "#!/bin/sh\n");
    std::os::unix::fs::symlink("solve.sh", cup.path("work/link")).unwrap();
    for name in ["plain.tar", "gzip.tar.gz", "short.tgz", "bzip2.tar.bz2", "xz.tar.xz", "zstd.tar.zst"] {
        cup.enter(name, tar(&cup, name));
    }
    let packed = tar(&cup, "work.tar.gz");
    cup.enter("unpacked-by-a-browser.TAR.GZ", tar(&cup, "work.tar"));
    cup.enter("sent-again.tar-1.gz", &packed);
    cup.enter("in-a-folder/upload/work.tar.gz", &packed);
    cup.enter("in-two-zips.zip", zip(&[("final.zip", &zip(&[("work.tar.gz", &packed)]))]));

    let results = cup.judge();
    let names = "bzip2 gzip in-a-folder in-two-zips plain sent-again short unpacked-by-a-browser xz zstd";
    assert_eq!(results.rows.keys().collect::<Vec<_>>(), names.split(' ').collect::<Vec<_>>());
    for name in results.rows.keys() {
        results.assert_status(name, "ok", "link is a link");
        results.assert_status(name, "ok", "made by a build tool: work/target");
        assert_eq!(results.entry(name)["source_sha256"], results.entry("plain")["source_sha256"], "{name}");
    }
}

#[test]
fn an_archive_is_opened_beside_documents_but_not_beside_a_program() {
    let cup = Cup::untimed();
    let work = zip(&[("solve.sh", ALL_VALID.as_bytes()), ("README.md", b"Mine.")]);
    cup.enter("report/work.zip", &work);
    cup.enter("report/README.md", "Also mine.");
    cup.enter("report/report.pdf", "%PDF");
    cup.enter("backup/solve.sh", ALL_VALID);
    cup.enter("backup/old.zip", &work);
    let results = cup.judge();
    results.assert_status("report", "ok", "");
    results.assert_status("backup", "ok", "other files than documents: old.zip");
}

#[test]
fn a_bad_archive_fails_its_entry_alone() {
    let cup = Cup::untimed();
    cup.write("work/solve.sh", ALL_VALID);
    let mut packed = tar(&cup, "work.tar.gz");
    cup.enter("fine.tgz", &packed);
    cup.enter("torn.tgz", &packed[..packed.len() / 2]);
    let checksum = packed.len() - 8;
    packed[checksum] ^= 1;
    cup.enter("changed.tgz", &packed);
    cup.enter("text.tar", "not an archive");
    let mut header = tar::Header::new_ustar();
    header.as_old_mut().name[..9].copy_from_slice(b"../main.c");
    header.set_size(0);
    header.set_cksum();
    cup.enter("escapes.tar", header.as_bytes());
    fs::File::create(cup.path("work/large")).unwrap().set_len(65 << 20).unwrap();
    cup.enter("large.tar.zst", tar(&cup, "work.tar.zst"));
    cup.enter("deep.zip", (0..5).fold(ALL_VALID.into(), |inner: Vec<u8>, _| zip(&[("more.zip", &inner)])));

    let results = cup.judge();
    results.assert_status("fine", "ok", "");
    for name in ["torn", "changed", "text"] {
        results.assert_status(name, "build-failed", "cannot be unpacked");
    }
    results.assert_status("escapes", "build-failed", "leaves its folder");
    results.assert_status("large", "build-failed", "over 64 MB");
    results.assert_status("deep", "unavailable", "does not open more.zip");
}

#[test]
fn unusual_compression_is_opened_or_else_named() {
    let cup = Cup::untimed();
    cup.write("solve.sh", ALL_VALID);
    let script = r#"
        python3 -c 'from zipfile import *
for name, method in ("bzip2", ZIP_BZIP2), ("lzma", ZIP_LZMA):
    with ZipFile(f"cup/entries/{name}.zip", "w", method) as file: file.write("solve.sh")'
        tar -c solve.sh | zstd --long=28 > cup/entries/zstd.tar.zst
        tar -c solve.sh | xz --lzma2=dict=192MiB,mf=hc3 > cup/entries/xz.tar.xz"#;
    let ran = Ran::of(Command::new("sh").args(["-ec", script]).current_dir(cup.path("")));
    assert_eq!(ran.code, Some(0), "{ran:?}");
    let mut packed = fs::read("tests/fixtures/deflate64.zip").unwrap();
    cup.enter("deflate64.zip", &packed);
    let listing = packed.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    packed[listing + 10] = 98;
    cup.enter("ppmd.zip", &packed);

    let results = cup.judge();
    results.assert_full_points("deflate64");
    results.assert_status("bzip2", "ok", "");
    results.assert_status("lzma", "ok", "");
    results.assert_status("ppmd", "build-failed", "PPMd is not supported); zip it again with the usual method");
    results.assert_status("zstd", "build-failed", "the limit of 128 MiB); pack it again");
    results.assert_status("xz", "build-failed", "the limit of 128 MiB); pack it again");
}
