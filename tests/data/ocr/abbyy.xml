<?xml version="1.0" encoding="UTF-8"?>
<document xmlns="http://www.abbyy.com/FineReader_xml/FineReader10-schema-v1.xml" version="1.0">
 <page width="99" height="99"><block blockType="Text"><text><par>
  <line>
   <formatting lang="English">
    <wordRecVariants><wordRecVariant>
     <variantText>Tlie<charParams>T</charParams></variantText>
    </wordRecVariant></wordRecVariants>
    <charParams>
     <charRecVariants><charRecVariant>I</charRecVariant></charRecVariants>T</charParams>
    <charParams>h</charParams>
    <charParams>e</charParams>
    <charParams> </charParams>
   </formatting>
   <formatting lang="English" bold="true">par</formatting>
   <formatting lang="English">lia-</formatting>
  </line>
  <line><formatting lang="English">ment &amp; café</formatting></line>
 </par></text></block></page>
 <page><block><text><par><line><formatting>xqzk met</formatting></line></par></text></block></page>
</document>
