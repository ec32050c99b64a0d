# Rewrites each "<!-- report NAME -->" block of results.md with that experiment's tables
# of scores and of claims, from `ctrltext report`. `make results` runs it. A block
# "<!-- report NAME part -->" leaves out the claims, the headings, and the rows not run.

function insert(name, part,    command, line, heading, inTable, found, pending) {
	command = report " " name
	while ((command | getline line) > 0) {
		if (line ~ /^## /) heading = substr(line, 4)
		else if (heading != "" && (line ~ /^\| System / || !part && line ~ /^\| Claim /)) {
			print "\n**" heading "**\n"
			heading = ""; inTable = found = 1
		} else if (line == "") inTable = 0
		if (line !~ /^\| \*published/) pending = line ~ /pending/ || line ~ /^\| \*\*/
		if (inTable && !(part && pending)) print line
	}
	close(command)
	if (!found) exit 1
	print ""
}

/^<!-- end -->/ { skipping = 0 }
!skipping { print }
/^<!-- report / { insert($3, $4 == "part"); skipping = 1 }
