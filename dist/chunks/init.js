"use strict";const e=require("./rolldown-runtime.js");let t=require("node:fs"),n=require("node:path");const r=require("./core.js");n=e.r(n,1);var i=r.an();const a=e=>(0,i.stringify)(e,{version:`1.1`,lineWidth:0,blockQuote:!1}).trimEnd();function o({name:e,needsValues:t}){if(t===void 0)return[`  - ${a(e)}`];let[n]=t.split(/[\r\n\u0085\u2028\u2029]/);return[`  - path: ${a(e)}`,`    # ${n?.replace(/\p{Cc}/gu,` `)}`,`    scenarios:`,`      - name: required-values`,`        values: [] # files, as for helm -f`,`        set: [] # KEY=VALUE, as for helm --set`]}function s(e,t){return[`version: 1`,``,"# The clusters to check against: presets (`arch-lint profile list`) or profile files.",`profiles:`,...e.map(e=>`  - ${a(e)}`),``,`sources:`,...t.flatMap(o),...t.some(({name:e})=>e===`.`)?[]:[`  - . # also finds those added later`],``].join(`
`)}async function c(e){let t=await r.w({...e,paths:[`.`],fixes:!1}),{sources:n}=await r.h(t);if(n.length===0)throw new r.Xn(`No chart, Kustomize folder or manifest is here. Run init at the top of a repository that has one.`);let{resolveImage:i}=r.Y({...t,offline:!0});return(await r.K(n,{...r.Y(t),resolveImage:i})).map(({name:e,checked:t,failures:r},i)=>({name:e,needsValues:t||n[i]?.kind!==`chart`?void 0:r[0]?.message??`Its defaults render no workload.`}))}exports.initialise=async function(e){var i;let o=process.cwd(),l=r.En(o)??o,u=await c(e),d=n.default.join(o,r.C.find(e=>(0,t.existsSync)(e))??r.C[0]),f=(e,n)=>{let i=r.Tn(o,e);if((0,t.existsSync)(e))return`Kept ${i}, which already exists.`;if(!r.An(l,e))throw new r.Xn(`This leads out of the repository. Remove the link.`,{file:i});return r.wn(e,n),`Wrote ${i}.`};return[`Found ${r.Gn(u.length,`source`)}.`,f(d,s(e.profiles??[`multi-arch`],u)),f(n.default.join(l,`.github/workflows/arch-lint.yml`),(i=l===o?void 0:r.Tn(l,d),`name: arch-lint

on:
  pull_request:
  merge_group:

permissions:
  contents: read
  checks: write
  pull-requests: write

jobs:
  arch-lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: org/arch-lint@v1
        with:
          only-new: true
${i===void 0?``:`          config: ${a(i)}
`}`)),...u.filter(({needsValues:e})=>e).map(({name:e})=>`${e} needs values: fill in its scenario in the config.`),e.profiles?"Next, run `arch-lint`.":"Next, name your clusters under `profiles` in the config, and run `arch-lint`."]};