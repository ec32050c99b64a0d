# Rewrites each "<!-- report NAME -->" block of results.md with that experiment's tables
# of scores and of claims, from `ctrltext report`. `make results` runs it.

function insert(name,    command, line, heading, inTable, found) {
	command = report " " name
	while ((command | getline line) > 0) {
		if (line ~ /^## /) heading = substr(line, 4)
		else if (heading != "" && line ~ /^\| (System|Claim) /) {
			print "\n**" heading "**\n"
			heading = ""; inTable = found = 1
		} else if (line == "") inTable = 0
		if (inTable) print line
	}
	close(command)
	if (!found) exit 1
	print ""
}

/^<!-- end -->/ { skipping = 0 }
!skipping { print }
/^<!-- report / { insert($3); skipping = 1 }
