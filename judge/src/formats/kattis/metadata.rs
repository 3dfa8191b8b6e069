//! The descriptive keys of `problem.yaml`. A value of the wrong type is skipped.

use crate::formats::yaml::Node;
use crate::model::{Contest, Credit, Metadata};

pub fn read(file: &Node) -> Metadata {
    let value = |key| file.get(key).and_then(text);
    let mut credits = Vec::new();
    if let Some(node) = file.any(&["credits", "author"]) {
        add_credits(node, "", &mut credits);
    }
    let sources = file.get("source").map(Node::items).unwrap_or_default();
    Metadata {
        titles: file.get("name").map(titles).unwrap_or_default().into_iter().collect(),
        uuid: value("uuid"),
        version: value("version"),
        credits,
        sources: sources.iter().filter_map(|source| contest(source, value("source_url"))).collect(),
        license: value("license"),
        rights_owner: value("rights_owner"),
        keywords: file.get("keywords").and_then(|node| node.words().ok()).unwrap_or_default(),
        statements: Vec::new(),
        texts: Vec::new(),
    }
}

fn text(node: &Node) -> Option<String> {
    node.text().ok().map(str::to_owned)
}

/// One title, or a map from languages to titles.
fn titles(node: &Node) -> Vec<(String, String)> {
    match node.entries() {
        Ok(entries) => entries.filter_map(|entry| Some((entry.key.to_string(), text(entry)?))).collect(),
        Err(_) => Vec::from_iter(text(node).map(|title| (String::new(), title))),
    }
}

/// A person, a list of people, or a map from roles (or a translator's languages) to those.
fn add_credits(node: &Node, role: &str, credits: &mut Vec<Credit>) {
    for item in node.items() {
        if let Some(name) = person(item) {
            credits.push(Credit { role: if role.is_empty() { "authors" } else { role }.to_owned(), name });
            continue;
        }
        for entry in item.entries().into_iter().flatten() {
            add_credits(entry, format!("{role}.{}", entry.key).trim_start_matches('.'), credits);
        }
    }
}

fn person(node: &Node) -> Option<String> {
    let name = text(node.get("name").unwrap_or(node))?;
    Some(match node.get("email").and_then(text) {
        Some(email) => format!("{name} <{email}>"),
        None => name,
    })
}

fn contest(node: &Node, default_url: Option<String>) -> Option<Contest> {
    let name = text(node.get("name").unwrap_or(node))?;
    Some(Contest { name, url: node.get("url").and_then(text).or(default_url) })
}
