package syntax

// Summarize is SUMMARIZE of a query, or else of a table or a file.
type Summarize struct {
	Stmt
	Query     *Query
	From      TableRef
	Partition PartitionSpec
}

func parseSummarize(p *parser) Statement {
	p.expect("SUMMARIZE")
	if p.atAny("SELECT", "WITH", "FROM", "VALUES", "(") {
		return &Summarize{Query: p.query()}
	}
	p.accept("TABLE")
	s := &Summarize{From: p.tableSource()}
	if p.accept("PARTITION") {
		s.Partition = enclosed(p, func() (value PartitionValue) {
			_ = value.Parse(p.PeekingLexer) // which fails as the rest of the parser does
			return value
		})
	}
	return s
}
