<?xml version="1.0" encoding="UTF-8"?>
<PubmedArticleSet>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE">
      <PMID Version="1">90000001</PMID>
      <Article>
        <Journal>
          <JournalIssue><PubDate><Year>2026</Year><Month>Aug</Month></PubDate></JournalIssue>
          <ISOAbbreviation>Aging Cell</ISOAbbreviation>
        </Journal>
        <ArticleTitle>Loss of <i>Bmp2</i> slows repair</ArticleTitle>
        <Abstract><AbstractText>Repair fell (P&lt;0.001) in <i>aged</i> mice, and "young" serum restored it.</AbstractText></Abstract>
        <AuthorList>
          <Author><LastName>Müller</LastName><ForeName>Anna</ForeName></Author>
          <Author><LastName>Ito</LastName><ForeName>Ken</ForeName></Author>
        </AuthorList>
        <ArticleDate DateType="Electronic"><Year>2026</Year><Month>08</Month><Day>15</Day></ArticleDate>
      </Article>
    </MedlineCitation>
    <PubmedData>
      <ArticleIdList><ArticleId IdType="doi">10.5555/aging.1</ArticleId></ArticleIdList>
    </PubmedData>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE">
      <PMID Version="1">90000002</PMID>
      <Article>
        <Journal>
          <JournalIssue><PubDate><Year>2026</Year><Month>Sep</Month></PubDate></JournalIssue>
          <ISOAbbreviation>Nat Aging</ISOAbbreviation>
        </Journal>
        <ArticleTitle>Fasting clears protein aggregates</ArticleTitle>
        <Abstract><AbstractText>Aggregates fell by 40%; autophagy rose.</AbstractText></Abstract>
        <AuthorList>
          <Author><LastName>Okafor</LastName><ForeName>Ada</ForeName></Author>
        </AuthorList>
        <ArticleDate DateType="Electronic"><Year>2026</Year><Month>09</Month><Day>03</Day></ArticleDate>
      </Article>
    </MedlineCitation>
    <PubmedData>
      <ArticleIdList><ArticleId IdType="doi">10.5555/aging.2</ArticleId></ArticleIdList>
    </PubmedData>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE">
      <PMID Version="1">90000003</PMID>
      <Article>
        <Journal>
          <JournalIssue><PubDate><Year>2026</Year><Month>Oct</Month></PubDate></JournalIssue>
          <ISOAbbreviation>eLife</ISOAbbreviation>
        </Journal>
        <ArticleTitle>Cold extends the life of killifish</ArticleTitle>
        <Abstract><AbstractText>Fish kept at 22 °C lived longer.</AbstractText></Abstract>
        <AuthorList>
          <Author><LastName>Silva</LastName><ForeName>Rui</ForeName></Author>
        </AuthorList>
        <ArticleDate DateType="Electronic"><Year>2026</Year><Month>10</Month><Day>01</Day></ArticleDate>
      </Article>
    </MedlineCitation>
    <PubmedData>
      <ArticleIdList><ArticleId IdType="doi">10.5555/aging.3</ArticleId></ArticleIdList>
    </PubmedData>
  </PubmedArticle>
</PubmedArticleSet>
