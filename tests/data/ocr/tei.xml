<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
 <teiHeader><fileDesc><titleStmt><title>A scan</title></titleStmt></fileDesc></teiHeader>
 <text><body>
  <pb n="1"/>
  <p>The <del>house</del><hi rend="bold">par</hi>lia
   <lb break="no"/>ment <choice><abbr>&amp;</abbr><expan>and</expan></choice>
   <app><lem>café</lem><rdg>coffee</rdg></app>
  <pb n="2"/><choice><corr>they</corr><sic>xqzk</sic></choice><w>met</w></p>
 </body></text>
</TEI>
