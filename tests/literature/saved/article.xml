<?xml version="1.0" encoding="UTF-8"?>
<article xmlns:xlink="http://www.w3.org/1999/xlink" article-type="research-article">
  <front>
    <journal-meta><journal-title-group><journal-title>Invented Aging</journal-title></journal-title-group></journal-meta>
    <article-meta>
      <article-id pub-id-type="pmid">90000001</article-id>
      <article-id pub-id-type="pmc">9000001</article-id>
      <article-id pub-id-type="doi">10.5555/Aging.1</article-id>
      <title-group><article-title>Loss of <italic>Bmp2</italic> slows repair</article-title></title-group>
      <contrib-group>
        <contrib contrib-type="author"><name><surname>Müller</surname><given-names>Anna</given-names></name></contrib>
        <contrib contrib-type="editor"><name><surname>Ito</surname><given-names>Ken</given-names></name></contrib>
      </contrib-group>
      <pub-date pub-type="collection"><year>2026</year></pub-date>
      <pub-date pub-type="epub"><day>15</day><month>8</month><year>2026</year></pub-date>
      <history><date date-type="received"><day>2</day><month>1</month><year>2026</year></date></history>
      <abstract abstract-type="teaser"><p>Bones and age.</p></abstract>
      <abstract><title>Abstract</title><p>Repair fell in aged mice.</p></abstract>
    </article-meta>
  </front>
  <body>
    <sec><title>Introduction</title><p>Old bones heal slowly.</p></sec>
    <sec>
      <title>Results</title>
      <p>We studied two ages. Both were bred in house.</p>
      <sec>
        <title>Repair slows</title>
        <p>Repair fell (P&lt;0.001) without p53<sup><xref ref-type="bibr">4</xref></sup>.<fig><label>Figure 1.</label><caption><title>Callus volume.</title><p>Means of eight mice.</p><p><bold>DOI:</bold> 10.5555/aging.1.003</p></caption></fig></p>
        <p>A graft of 10<sup>5</sup> cells restored it.</p>
        <table-wrap><table><tr><td>17</td></tr></table></table-wrap>
      </sec>
    </sec>
    <sec><title>Methods</title><sec><title>Results and their statistics</title><p>We used t tests.</p></sec></sec>
  </body>
  <floats-group>
    <fig><label>Figure S1</label><caption><p>Body mass.</p></caption></fig>
    <fig><label>Figure 2</label><caption><p>Graft survival.</p></caption></fig>
  </floats-group>
  <sub-article article-type="reply">
    <body><sec sec-type="results"><title>Results</title><p>We thank the reviewers.</p><fig><label>Author response image 1</label><caption><p>A new blot.</p></caption></fig></sec></body>
  </sub-article>
</article>
