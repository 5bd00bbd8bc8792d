//! A stored file is read or can be repaired, and its tasks survive being written afresh.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match fuzz::read(bytes) {
    Ok(document) => fuzz::assert_storable(&document),
    Err(_) => {
        // The same bytes stand in for a damaged history.
        let report = exchange::repair::examine(Some(bytes), &String::from_utf8_lossy(bytes), true, 0);
        match report.file {
            Some(file) => fuzz::assert_storable(&fuzz::read(file.as_bytes()).unwrap()),
            None => assert!(report.problems[0].contains("Upgrade todograph"), "{:?}", report.problems),
        }
    }
});
