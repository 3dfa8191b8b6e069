//! Text that Markdown would change, and lines that are too long for the page.

use super::{body, rendered, with_statement};

const WRAP: &str = "<span class=\"wrap\"></span>";

#[test]
fn what_only_looks_like_markup_stays_as_it_is_written() {
    let text = "2*n*m, 2**a+2**b, f[i](x), ~x and y~, $5-$6";
    assert_eq!(rendered(text), format!("<p>{text}</p>"));
    assert_eq!(rendered(r"a\[i\], \[1, n\], word\(s\), *k*th"), "<p>a[i], [1, n], word(s), <em>k</em>th</p>");
    assert_eq!(rendered("set<std::string>, a<b>c"), "<p>set&#60;std::string&#62;, a&lt;b&gt;c</p>");
    assert_eq!(rendered("`$a$ \\(b\\)`\n\n    $c$"), "<p><code>$a$ \\(b\\)</code></p>\n<pre><code>$c$\n</code></pre>");
}

#[test]
fn a_list_keeps_its_numbers() {
    assert_eq!(rendered("1. a\n5. b"), "<ol>\n<li>a</li>\n<li value=\"5\">b</li>\n</ol>");
    assert_eq!(rendered("1. a\n1. b"), "<ol>\n<li>a</li>\n<li>b</li>\n</ol>");
}

#[test]
fn a_first_heading_is_left_out_only_if_it_is_the_title() {
    assert_eq!(rendered("# Problem A: sum\nAdd."), "<p>Add.</p>");
    assert_eq!(rendered("# Input\nAdd."), "<h1>Input</h1>\n<p>Add.</p>");
}

#[test]
fn a_wide_table_gets_smaller_type() {
    let table = |columns: usize| rendered(&format!("{}\n{}", "|1000000".repeat(columns), "|-".repeat(columns)));
    assert!(table(10).contains("font-size:73%") && !table(5).contains("font-size"));
}

#[test]
fn a_long_line_of_a_sample_or_of_code_is_marked_where_it_goes_on() {
    let folder = with_statement(&format!("```\n{}\n```\n", "x".repeat(90)));
    folder.write("sum/data/sample/1.in", "123456789 ".repeat(9) + "<\n").judge("statement -p sum -o set.html").exits(0);
    assert!(body(&folder).contains(&format!("<code>{}{WRAP}xxxxxx\n", "x".repeat(84))));
    assert!(body(&folder).contains(&format!("<samp>{}{WRAP}123456789 &#60;\n", "123456789 ".repeat(8))));
}

#[test]
fn an_interaction_marks_a_long_line_and_keeps_one_that_has_no_side() {
    let folder = with_statement("Ask.\n");
    folder.write("sum/problem.toml", "interactor = \"sum.sh\"\n");
    folder.write("sum/data/sample/1.interaction", format!(">{}\n-17\n", "x".repeat(46)));
    folder.judge("statement -p sum -o set.html").exits(1).says("1.interaction:2: has a line that starts with neither");
    assert!(body(&folder).contains(&format!("x{WRAP}xx\n")) && body(&folder).contains("<samp>-17\n"));
}
