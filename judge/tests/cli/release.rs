//! Files that release `4fb0c57` wrote or read still load with no loss of data. Never regenerate these fixtures.

use crate::support::{Folder, fixture};
use insta::assert_snapshot;
use serde_json::Value;

fn stored(name: &str) -> String {
    fixture(&format!("release-4fb0c57/{name}"))
}

#[track_caller]
fn assert_contains(read: &Value, saved: &Value) {
    match saved {
        Value::Object(fields) => fields.iter().for_each(|(key, field)| assert_contains(&read[key], field)),
        Value::Array(items) => {
            assert_eq!(read.as_array().unwrap().len(), items.len());
            items.iter().enumerate().for_each(|(at, item)| assert_contains(&read[at], item));
        }
        _ => assert_eq!(read, saved),
    }
}

#[test]
fn a_report_of_each_command_keeps_its_fields_and_its_exit_status() {
    for (name, status) in [("run", 1), ("verify", 1), ("gen", 0), ("stress", 1), ("audit", 1), ("audit-incomplete", 2)]
    {
        let (folder, saved) = (Folder::new(), stored(&format!("{name}.json")));
        let as_powershell_saves: Vec<u8> =
            format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [saved.as_bytes(), &as_powershell_saves] {
            let read = folder.write("saved.json", bytes).json("report saved.json").exits(status).report();
            assert_contains(&read, &serde_json::from_str(&saved).unwrap());
        }
        assert_snapshot!(format!("report-{name}"), folder.judge("report saved.json").text());
    }
}

#[test]
fn the_settings_and_the_record_of_generated_cases_mean_the_same() {
    let folder = Folder::new();
    folder.write("sum/problem.toml", stored("problem.toml")).write("judge.toml", stored("judge.toml"));
    folder.write("sum/sum.txt", "read a b <sum.in; echo $((a + b)) >sum.out\n").write("sum/validator.sh", "exit 0\n");
    folder.write("sum/generator.sh", "echo \"$1 $2\"\n").write("sum/cases/.generated.toml", stored("generated.toml"));
    folder.case("sum/cases/secret/small/one", "1 2\n", "3\n").case("sum/cases/secret/large/many-8", "90 8\n", "98\n");
    folder.case("sum/cases/secret/large/many-9", "90 9\n", "99\n");
    assert_snapshot!("list", folder.judge("list -p sum").exits(0).text());
    assert_eq!(folder.json("run -p sum").exits(0).report()["runs"][0]["score"], 100.0);
    folder.judge("gen -p sum --check --strict").exits(0);

    // Only the record lets `gen` replace these files.
    folder.write("sum/generator.sh", "echo \"$2 $1\"\n").judge("gen -p sum").exits(0);
    assert_eq!(folder.read("sum/cases/secret/small/one.in"), "2 1\n");
}
