package datasets

import (
	"maps"

	"github.com/ctrltext/ctrltext/corpus"
)

var basketballLabels = corpus.Labels{
	"PLAYER_NAME": "player", "PLAYER-MIN": "minutes played", "PLAYER-PTS": "points", "PLAYER-AST": "assists",
	"PLAYER-REB": "rebounds", "PLAYER-OREB": "offensive rebounds", "PLAYER-DREB": "defensive rebounds",
	"PLAYER-STL": "steals", "PLAYER-BLK": "blocks", "PLAYER-TO": "turnovers", "PLAYER-PF": "fouls",
	"PLAYER-FGM": "shots made", "PLAYER-FGA": "shots tried", "PLAYER-FG_PCT": "% of shots made",
	"PLAYER-FG3M": "three-pointers made", "PLAYER-FG3A": "three-pointers tried", "PLAYER-FG3_PCT": "% of three-pointers made",
	"PLAYER-FTM": "free throws made", "PLAYER-FTA": "free throws tried", "PLAYER-FT_PCT": "% of free throws made",

	"TEAM_NAME": "team", "TEAM-WINS": "season wins", "TEAM-LOSSES": "season losses", "TEAM-PTS": "team points",
	"TEAM-PTS_QTR1": "first-quarter points", "TEAM-PTS_QTR2": "second-quarter points",
	"TEAM-PTS_QTR3": "third-quarter points", "TEAM-PTS_QTR4": "fourth-quarter points",
	"TEAM-AST": "team assists", "TEAM-REB": "team rebounds", "TEAM-TOV": "team turnovers",
	"TEAM-FG_PCT": "team % of shots made", "TEAM-FG3_PCT": "team % of three-pointers made", "TEAM-FT_PCT": "team % of free throws made",
}

var restaurantLabels = corpus.Labels{
	"eatType": "kind of place", "priceRange": "price range", "customerRating": "customer rating", "familyFriendly": "for families",
}

// folderLabels adds what a folder declares to the labels of RotoWire's types, which any folder built from its games has.
func folderLabels(declared corpus.Labels) corpus.Labels {
	labels := maps.Clone(basketballLabels)
	maps.Copy(labels, declared)
	return labels
}
