// Copies any table as it stands, with its title and the notes on the marks that it has.
{
  const spellings = embedded(document.getElementById("latex-spellings"));
  const squeezed = text => text.normalize().replace(/[\s\p{Cc}]+/gu, " ").trim();

  function read(sheet) {
    const lines = [...sheet.querySelectorAll("tr")].map(row => ({
      kind: row.className,
      fields: [...row.cells].flatMap(cell => [{
        text: squeezed([...cell.childNodes].filter(node => node.localName !== "small").map(node => node.textContent).join("")),
        aside: squeezed(cell.querySelector("small")?.textContent ?? ""),
        strong: Boolean(cell.querySelector("strong")) || row.className === "block",
      }, ...Array(cell.colSpan - 1).fill({text: ""})]),
    }));
    const notes = [...sheet.querySelectorAll(".marks li")].map(note => note.textContent);
    const columns = [...sheet.querySelectorAll("thead th")].map(heading => heading.classList.contains("text"));
    return {caption: squeezed([`${sheet.dataset.title}.`, ...warningsOver(sheet), ...notes].join(" ")), title: sheet.dataset.title, columns, lines};
  }

  const cells = ({fields}, escape, bold) => fields.map(({text, aside, strong}) => (strong && text ? bold(escape(text)) : escape(text)) + (aside ? ` (${escape(aside)})` : ""));

  const formats = {
    LaTeX({caption, columns, lines}) {
      const escape = text => [...text].map(c => spellings[c] ?? `\\texttt{U+${c.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}}`).join("");
      const rows = lines.map((line, i) =>
        (i === 1 || ["block", "total"].includes(line.kind) ? "\\midrule\n" : "") + cells(line, escape, text => `\\textbf{${text}}`).join(" & ") + " \\\\");
      return [
        "% Needs booktabs and graphicx.", "\\begin{table}", "\\centering", `\\caption{${escape(caption)}}`, "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
        `\\begin{tabular}{${columns.map(isText => isText ? "l" : "r").join("")}}`, "\\toprule", ...rows, "\\bottomrule", "\\end{tabular}}", "\\end{table}",
      ];
    },
    Markdown({caption, columns, lines}) {
      const escape = text => text.replace(/[\\`*_<>&|~#$]|\](?=[([:])/g, "\\$&");
      const rows = lines.map(line => cells(line, escape, text => `**${text}**`)).toSpliced(1, 0, columns.map(isText => isText ? "---" : "---:"));
      return [`Table: ${escape(caption)}`, "", ...rows.map(row => `| ${row.join(" | ")} |`)];
    },
    // Each line names its table and block, and a published one its system, so that they can be sorted and joined.
    CSV({title, lines}) {
      const quoted = text => `"${text.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
      const rows = lines.flatMap((line, i) => {
        if (line.kind === "block") return [];
        const [label, ...rest] = cells(line, String, String);
        const block = lines.slice(0, i).findLast(above => above.kind === "block")?.fields[0].text;
        const table = block ? `${title}: ${block}` : title;
        return [[i ? table : "Table", line.kind === "published" ? `${lines[i - 1].fields[0].text} (${label})` : label, ...rest]];
      });
      return rows.map(row => row.map(quoted).join(","));
    },
  };

  // The copy command also works where a page came by plain HTTP, which the clipboard's own interface does not.
  addEventListener("click", ({target: button}) => {
    if (!button.matches(".sheet .tools button")) return;
    const text = formats[button.value](read(button.closest(".sheet"))).join("\n") + "\n";
    const put = event => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", put);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", put);
    const said = button.parentElement.querySelector("output");
    said.value = copied ? `Copied as ${button.value}.` : "The browser refused to copy.";
    setTimeout(() => said.value = "", 3000);
  });
}
