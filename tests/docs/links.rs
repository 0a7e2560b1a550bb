use std::fs;

use crate::page::{path, read};

fn pages() -> Vec<String> {
    let names =
        fs::read_dir(path("docs")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".md")).map(|name| format!("docs/{name}")).collect()
}

#[test]
fn the_readme_links_every_page() {
    let readme = read("README.md");
    for page in pages() {
        assert!(readme.contains(&format!("]({page})")), "the README does not link {page}");
    }
}

#[test]
fn every_relative_link_leads_somewhere() {
    for page in pages().into_iter().chain(["README.md".into(), "CHANGELOG.md".into()]) {
        let text = read(&page);
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(path(&page).with_file_name(target).exists(), "{page} links to {target}");
        }
    }
}
