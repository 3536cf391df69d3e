<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE alto SYSTEM "absent.dtd">
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">
  <Description><MeasurementUnit>pixel</MeasurementUnit></Description>
  <Layout>
    <Page ID="p1"><PrintSpace><TextBlock>
      <TextLine>
        <String CONTENT="The"><ALTERNATIVE>Tlie</ALTERNATIVE></String><SP/>
        <String CONTENT="parlia" SUBS_TYPE="HypPart1" SUBS_CONTENT="parliament"/><HYP CONTENT="-"/>
      </TextLine>
      <TextLine>
        <String CONTENT="ment" SUBS_TYPE="HypPart2" SUBS_CONTENT="parliament"/>
        <String CONTENT="&amp;"/><String CONTENT="caf&#233;"/>
      </TextLine>
    </TextBlock></PrintSpace></Page>
    <Page ID="p2"><TextLine><String CONTENT="xqzk"/><String CONTENT="met"/></TextLine></Page>
  </Layout>
</alto>
